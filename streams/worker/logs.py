"""A worker's log on standard error, as text or as one JSON object a line."""

import json
import logging
import threading

from nvcore.formats.events import printable
from nvcore.lexicon.records import timestamp

REPEAT_SECONDS = 10
ALWAYS = {"always": True}  # as `extra`, for a line of code whose every warning is news
# A new cluster answers so while it creates its offsets topic. That is news only if it lasts.
_PASSING = "GroupCoordinatorNotAvailable"


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        message = printable(record.message)  # a cause may quote a record
        return f"{timestamp(record.created)} {record.levelname:<7} {message}"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": timestamp(record.created),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[0]:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, ensure_ascii=False)


class RepeatFilter(logging.Filter):
    """Lets each line of code warn once in a while: the clients complain ten times a second of a broker that is down."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or hasattr(record, "always"):
            return True
        place = record.pathname, record.lineno
        if _PASSING in record.getMessage():
            self._last.setdefault(place, record.created)
        if record.created - self._last.get(place, 0) < REPEAT_SECONDS:
            return False
        self._last[place] = record.created
        return True


def configure_logging(log_format: str, level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if log_format == "json" else TextFormatter())
    handler.addFilter(RepeatFilter())
    # Libraries stay at WARNING, below which aiokafka would print the SASL exchange.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    logging.captureWarnings(True)
    threading.excepthook = lambda failure: logging.error("A thread failed", exc_info=failure.exc_value)
    logging.getLogger("streams").setLevel(level)
    # Faust narrates its timers, and the worker itself reports what crashed it.
    for name in ("faust", "mode"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
