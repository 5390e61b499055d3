"""Kanji that share a native reading and differ in meaning by the official orthography (異字同訓).

Dictionaries often file these under one word, but 事故に遭う is not 事故に会う.
"""

from itertools import permutations

_SETS = """
    会合遭 上揚挙 明空開 温暖 熱暑厚 当充宛 怪妖 誤謝 荒粗 表現著 合併 行逝 痛傷悼 入要 受請 歌謡 打討撃 写映移 生産
    憂愁 犯侵冒 送贈 遅後 起興 押抑推 収納治修 恐畏 踊躍 降下卸 返帰 顧省 変換替代 香薫 掛懸架係賭 堅固硬 乾渇 聞聴 利効
    切斬 窮究極 請乞 越超 答応 混込 探捜 裂割 下提 差指刺挿 覚冷 触障 静鎮沈 絞搾締閉 進勧薦 刷擦 座据 攻責 沿添 備供
    耐堪 尋訪 戦闘 断絶裁 立建 尊貴 使遣 付着就 次継接 作造創 慎謹 勤務努 解溶 整調 止留泊停 飛跳 捕捉 取採執捕撮 無亡
    直治 長永 習倣 匂臭 乗載 望臨 伸延 上登昇 映栄 図計測量謀諮 初始 離放 早速 張貼 引弾牽惹 吹噴 増殖 更老 振震奮 丸円
    回周 見診 柔軟 破敗 良善 読詠 分別 沸湧 煩患 最尤
"""
_PAIRS = frozenset(pair for kanji in _SETS.split() for pair in permutations(kanji, 2))


def differ_in_shade(first: str, second: str) -> bool:
    return (first, second) in _PAIRS
