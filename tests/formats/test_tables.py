import pytest
from hypothesis import given
from hypothesis import strategies as st

from nvcore.errors import InputError
from nvcore.formats.cells import as_excel_cell, as_text_cell, from_text_cell
from nvcore.formats.tables import read_pairs, read_rules, read_terms
from nvcore.lexicon.records import Rule


@pytest.fixture
def saved(tmp_path):
    def save(text, name="table.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


PAIRS = {
    "tsv": "サーバ\tサーバー\t1\nビル\tビール\t0\n",
    "csv": "サーバ,サーバー,1\nビル,ビール,0",
    "semicolons": "word_a;word_b;label\nサーバ;サーバー;1\nビル;ビール;0\n",
    "header": "Word A,Word B,Label\nサーバ,サーバー,1\nビル,ビール,0\n",
    "japanese header": "表記１,表記２,正解\nサーバ,サーバー,１\nビル,ビール,０\n",
    "unknown header": "旧,新,判定\nサーバ,サーバー,1\nビル,ビール,0\n",
    "excel": '\ufeff"word_a","word_b","label"\r\n"サーバ","サーバー","TRUE"\r\n,,\r\n"ビル","ビール","FALSE"\r\n',
    "title and header": "Pairs, March\n,,\nword_a,word_b,label\nサーバ,サーバー,1\nビル,ビール,0\n",
    "title alone": "表記ゆれ一覧\n\nサーバ\tサーバー\t1\nビル\tビール\t0\n",
    "declared separator": "sep=;\nサーバ;サーバー;1\nビル;ビール;0\n",
    "padding": 'サーバ , "サーバー" , 1\n\nビル\u3000,ビール,0,,\n',
    "pandas": ",word_a,word_b,label\n0,サーバ,サーバー,1.0\n1,ビル,ビール,0.0\n",
    "empty first column": ",サーバ,サーバー,1\n,ビル,ビール,0\n",
    "columns moved": "label,word_a,word_b\n1,サーバ,サーバー\n0,ビル,ビール\n",
    "joined files": "a\tb\tlabel\nサーバ\tサーバー\t1\n\ufeffa\tb\tlabel\nビル\tビール\t0\n",
    "comments": "# checked, twice\nサーバ,サーバー,1\n# and\nビル,ビール,0\n",
    "a note of two lines": 'サーバ,サーバー,1,"first\n""second"", third"\nビル,ビール,0,\n',
    "the same in tsv": 'サーバ\tサーバー\t1\t"first\nsecond"\nビル\tビール\t0\t\n',
}


@pytest.mark.parametrize("text", PAIRS.values(), ids=PAIRS)
def test_pairs_as_people_save_them(saved, text):
    rows = [row[1:4] for row in read_pairs(saved(text), labelled=True)]
    assert rows == [("サーバ", "サーバー", True), ("ビル", "ビール", False)]


@pytest.mark.parametrize(
    "first", [("1,000円", "1000円"), ('"', "”"), ('5"', '"5'), ("#タグ", "＃タグ"), ("A", "Ａ"), ("word", "Word")]
)
def test_a_first_row_of_odd_words_is_still_data(saved, first):
    text = "\t".join(first) + "\nビル\tビール\n"
    assert [row[1:3] for row in read_pairs(saved(text))] == [first, ("ビル", "ビール")]


def test_similarity_comes_only_from_a_column_of_that_name(saved):
    assert [row.similarity for row in read_pairs(saved("a;b;label;context_similarity\nx;y;?;0,25\nx;z;1;\n"))] == [
        0.25,
        None,
    ]
    assert [row.similarity for row in read_pairs(saved("x,y,1,0.25\n"))] == [None]


def test_bad_rows_are_reported_by_line_and_the_rest_is_read(saved):
    path, reports = saved('あ,ア,1\n\nい\nう,ウ,maybe\n"え,エ,1\nお,オ,0\n'), []
    assert [row.line for row in read_pairs(path, report=reports.append, labelled=True)] == [1, 6]
    for report, start in zip(reports, ["3: expected two words", "4: the label", "5: a quote"], strict=True):
        assert report.startswith(f"{path}:{start}")


@pytest.mark.parametrize(
    ("read", "text", "missing"),
    [
        (read_pairs, "word_b,label,similarity\nサーバ,1,0.5\n", "word_a"),
        (read_pairs, "word_a,label\nサーバ,1\n", "word_b"),
        (read_pairs, "label,旧,新\n1,サーバ,サーバー\n", "word_a"),
        (read_terms, "count\n1200\n3\n", "term"),
        (read_terms, "件数,品名\n1200,サーバ\n", "term"),
        (read_rules, "word_a,word_b\nサーバ,サーバー\n", "kind"),
    ],
)
def test_a_column_that_the_header_lacks_is_named_and_not_read_by_position(saved, read, text, missing):
    with pytest.raises(InputError, match=f":1: the header has no column `{missing}`"):
        list(read(saved(text)))


def test_shift_jis_needs_its_flag(saved):
    path = saved("表示,表示する\n", encoding="cp932")
    assert [row.word_a for row in read_pairs(path, "cp932")] == ["表示"]
    with pytest.raises(InputError, match="--encoding"):
        list(read_pairs(path))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("サーバ\n\n申込\n", [("サーバ", None), ("申込", None)]),
        ("term\nサーバ\n", [("サーバ", None)]),
        ("社内用語 一覧\n\n用語\nサーバ\n", [("サーバ", None)]),
        ("サーバ\n単語\n申込\n", [("サーバ", None), ("単語", None), ("申込", None)]),
        ("1,000円\n2,500円\n", [("1,000円", None), ("2,500円", None)]),
        ("サーバ,120\n申込,7\n", [("サーバ", 120), ("申込", 7)]),
        ('集計\n品名,売上\nサーバ,"1,200"\n申込,7\n', [("サーバ", 1200), ("申込", 7)]),
        ("term,count\nサーバ,1.2E+03\n", [("サーバ", 1200)]),
        ('"あ\nい\nう"\n', [('"あ', None), ("い", None), ('う"', None)]),
        ('"あ\t1\nう"\t2\n', [('"あ', 1), ('う"', 2)]),
        ('"あ\tい"\t1\n"う\nえ"\t2\n', [("あ\tい", 1), ("う\nえ", 2)]),
        ("件数\n申込\n", [("件数", None), ("申込", None)]),
        ("品名,件数\nサーバ,5\n", [("サーバ", 5)]),
        ("count\tterm\n5\tサーバ\n", [("サーバ", 5)]),
        ("サーバ\t名詞\n申込\t名詞\n", [("サーバ", None), ("申込", None)]),
        ("", []),
    ],
)
def test_terms(saved, text, terms):
    assert list(read_terms(saved(text))) == terms


@pytest.mark.parametrize("count", ["n/a", "about 1200", "約300件", "1.2k", "-3", "2.5", "#N/A", "100〜200"])
@pytest.mark.parametrize("text", ["term,count\nサーバ,{}\n申込,7\n", "サーバ,{}\n申込,7\n", "申込\t7\nサーバ\t{}\n"])
def test_a_count_that_is_no_number_is_refused(saved, text, count):
    reports = []
    assert list(read_terms(saved(text.format(count)), report=reports.append)) == [("申込", 7)]
    assert [report.partition(": ")[2] for report in reports] == [
        f"the count is {count!r}; write a whole number, or nothing"
    ]


def test_any_word_is_refused_among_counts_and_no_number_is_a_count_among_words(saved):
    for text in ("term,count\nサーバ,many\n", "申込,7\n受付,3\nサーバ,多い\n"):
        with pytest.raises(InputError, match="the count is"):
            list(read_terms(saved(text)))
    assert [count for _, count in read_terms(saved("机,家具\n鉛筆,2B\n紙,100\n"))] == [None] * 3


@pytest.mark.parametrize("top", ["", "kind,word_a,word_b\n", "House style\n\nRule,Word,Other\n", "#mine\n"])
def test_rules(saved, top):
    rules = [rule for _, rule in read_rules(saved(top + "Canonical,サーバ\nprotect,ｶﾅ,\napart,ビル,ビール\n"))]
    assert rules == [Rule("canonical", ("サーバ",)), Rule("protect", ("ｶﾅ",)), Rule("apart", ("ビル", "ビール"))]


def test_rules_saved_on_macos_name_the_composed_words(saved):
    text = "canonical,サーハ\u3099\nprotect,\ufa19社\napart,カ\u3099,ガ\n"
    assert [rule.words for _, rule in read_rules(saved(text))] == [("サーバ",), ("\ufa19社",), ("カ\u3099", "ガ")]


@pytest.mark.parametrize(
    ("row", "cause"), [("join,a,c", "not a kind"), ("merge,a", "two words"), ("protect,a,c", "one")]
)
def test_a_malformed_rule_is_named(saved, row, cause):
    with pytest.raises(InputError, match=f":1: .*{cause}"):
        list(read_rules(saved(row + "\n")))


@given(st.text("'=+-@＝ \t1,a", max_size=5))
def test_guarded_cells_never_start_a_formula_and_read_back(word):
    for cell in (as_text_cell(word), as_excel_cell(word)):
        assert not cell.lstrip(" ").startswith(tuple("=+-@＝\t"))
    assert from_text_cell(as_text_cell(word)) == word
