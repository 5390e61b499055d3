"""`nvstream logic check`."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.lines import source_name
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option, read_text
from streams.cli.logic.flags import MODEL, counted
from streams.cli.options import EXISTING_FILE, setting

if TYPE_CHECKING:
    from nvcore.logic.compliance import Clause, Finding

_KINDS = {
    "missed": ("missed deadline", "missed deadlines"),
    "breach": ("breach", "breaches"),
    "conflict": ("conflict", "conflicts"),
    "judgement": ("needs a person's judgement", "need a person's judgement"),
    "open": ("open duty", "open duties"),
}


def _date(_context: click.Context, _option: click.Parameter, text: str | None) -> date | None:
    from nvcore.logic.compliance import parse_date

    try:
        return None if text is None else parse_date(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


@click.command("check")
@click.argument("clauses", type=INPUT_FILE)
@click.argument("events", type=EXISTING_FILE)
@setting("--grammar", type=MODEL, help="CLAUSES holds sentences: translate them with this model or starter grammar.")
@setting("--start", metavar="DATE", callback=_date, help="When the clauses begin to hold. Default: the first event.")
@setting("--today", metavar="DATE", callback=_date, help="The day to judge on. Default: the last event.")
@setting("--holidays", metavar="FILE|CODE", help="Days that are no business days: a file of dates, or JP, US-CA, ...")
@setting("--fail-on-findings", is_flag=True, help="Exit with 1 on any finding but an open duty, or an unknown event.")
@setting("--json", "as_json", is_flag=True, help="Print the findings as JSON Lines.")
@encoding_option
def command(
    clauses: Path,
    events: Path,
    grammar: str | None,
    start: date | None,
    today: date | None,
    holidays: str | None,
    fail_on_findings: bool,
    as_json: bool,
    encoding: str,
) -> None:
    """Report missed deadlines, breaches and conflicts.

    CLAUSES has a form a line, as `translate` prints them, or a sentence, a tab and its form. EVENTS has a date,
    a tab and an event such as pay(buyer,price). The status is 1 if a clause could not be checked.
    """
    from nvcore.logic.calculus.notation import show
    from nvcore.logic.compliance import check, opens_with_duty, read_events, read_holidays, unmentioned, why_uncheckable

    refusals, usable, blanks, doubted = Refusals(), [], list[int](), list[int]()
    read = _translated(clauses, grammar, encoding, refusals, doubted) if grammar else _forms(clauses, encoding, blanks)
    for clause in read:
        if reason := why_uncheckable(clause.form):
            refusals(f"{source_name(clauses)}:{clause.line}: not checked: {reason}")
        else:
            usable.append(clause)
    if not usable:
        raise InputError(f"{source_name(clauses)} has no clause that can be checked")
    log = read_events(events, encoding)
    if not log:
        click.echo(f"{events} has no events", err=True)
    days = [day for day in (start, today, *(event.day for event in log)) if day] or [date.today()]
    if is_adrift := start is None and opens_with_duty(usable, log, min(days)):
        click.echo("A deadline runs from the start, which the log does not show; name it with --start", err=True)
    start, today = start or min(days), today or max(days)
    findings = check(usable, log, start, today, read_holidays(holidays, encoding) if holidays else ())
    if not holidays and any("business_days(" in show(clause.form) for clause in usable):
        click.echo("Business days are Monday to Friday; name the holidays with --holidays", err=True)
    unknown = [event for event in unmentioned(usable, log) if start <= event.day <= today]
    for act, event in {event.act: event for event in reversed(unknown)}.items():
        click.echo(f"{events}:{event.line}: no clause mentions {show(act)}", err=True)
    if outside := sum(not start <= event.day <= today for event in log):
        click.echo(f"Left out {counted(outside, 'event')} before {start} or after {today}", err=True)
    for finding in findings:
        click.echo(_as_json(finding) if as_json else _as_text(finding, source_name(clauses)))
    kinds: Counter[str] = Counter(finding.kind for finding in findings)
    totals = ", ".join(
        counted(kinds[kind], *names) for kind, names in _KINDS.items() if kinds[kind] or kind != "judgement"
    )
    gaps = [(refusals.count + len(blanks), "clause", "not checked"), (len(doubted), "clause", "with a warning")]
    gaps += [(len(unknown), "event", "that no clause mentions")]
    totals += "".join(f"; {counted(count, noun)} {state}" for count, noun, state in gaps if count)
    click.echo(f"Checked {counted(len(usable), 'clause')} from {start} to {today}: {totals}", err=as_json)
    if refusals.count:
        raise InputError(f"{counted(refusals.count, 'clause')} could not be checked")
    if fail_on_findings and (kinds.total() > kinds["open"] or unknown or blanks or doubted or is_adrift):
        click.get_current_context().exit(1)


def _translated(path: Path, grammar: str, encoding: str, refusals: Refusals, doubted: list[int]) -> Iterator["Clause"]:
    from nvcore.logic.compliance import Clause
    from nvcore.logic.storage.models import load_model
    from nvcore.logic.translation import Translator, translate_document

    answers = translate_document(Translator(load_model(grammar)), read_text([path], encoding, refusals))
    unsure = [answer for answer in answers if answer.is_unread or answer.translation.doubts or answer.may_qualify_any]
    for answer in answers:
        line, translation = answer.sentence.line, answer.translation
        if answer.is_unread:
            refusals(f"{source_name(path)}:{line}: not translated: {translation.reason}")
        elif translation.states_no_norm and not answer.is_heading:
            click.echo(f"{source_name(path)}:{line}: nothing to check: {translation.reason}", err=True)
        if (form := translation.form or translation.read_part) and not answer.is_restated:
            doubts = [f"unless line {other.sentence.line} changes it" for other in answer.limited_by(unsure)]
            doubts += [f"check it: {doubt}" for doubt in translation.doubts]
            if answer.is_doubted:
                doubted.append(line)
                click.echo(f"{source_name(path)}:{line}: {' | '.join(answer.notes())}", err=True)
            overriding = frozenset(whole.sentence.line for other in answer.overridden_by for whole in other.wholes())
            yield Clause(line, answer.text, form, overriding, tuple(doubts))


def _forms(path: Path, encoding: str, blanks: list[int]) -> list["Clause"]:
    from nvcore.logic.compliance import Clause
    from nvcore.logic.grammar.lexicon import fold
    from nvcore.logic.storage.tables import Row, in_columns, parse_rows, read_rows

    def parse(row: Row) -> Clause:
        if len(row.cells) > 2:
            row.require("a sentence", "its form")
        if len(row.cells) == 1 and "(" not in fold(row.cells[0]):
            raise row.fault("this is not a form; to check sentences, name a model with --grammar")
        return Clause(row.line, row.cells[0], row.term(len(row.cells) - 1))

    def on_blank(line: int) -> None:
        blanks.append(line)
        click.echo(f"{source_name(path)}:{line}: no form; if a clause was not translated, it is unchecked", err=True)

    rows = read_rows(path, encoding, on_blank=on_blank)
    return parse_rows(in_columns(rows, "sentence", "form"), parse)


def _as_text(finding: "Finding", source: str) -> str:
    from nvcore.logic.calculus.notation import show

    lines = [f"{finding.day}  {_KINDS[finding.kind][0].capitalize()}: {show(finding.act)}: {finding.detail}"]
    lines += [f"    {doubt}" for doubt in finding.depends_on]
    return "\n".join(lines + [f"    {source}:{clause.line}: {clause.text}" for clause in finding.clauses])


def _as_json(finding: "Finding") -> str:
    from nvcore.logic.calculus.notation import show

    clauses = [{"line": clause.line, "text": clause.text, "form": show(clause.form)} for clause in finding.clauses]
    fields = {"kind": finding.kind, "date": str(finding.day), "act": show(finding.act), "detail": finding.detail}
    return json.dumps(fields | {"depends_on": finding.depends_on, "clauses": clauses}, ensure_ascii=False)
