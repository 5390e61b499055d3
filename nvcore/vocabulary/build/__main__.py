"""`python -m nvcore.vocabulary.build [FOLDER]`: makes the vocabulary again, in place unless a folder is named."""

import gc
import os
import sys
from pathlib import Path

from nvcore.vocabulary.build.entries import build_vocabulary
from nvcore.vocabulary.builtin import VOCABULARY_FOLDER

if __name__ == "__main__":
    gc.disable()  # millions of objects and no cycles
    build_vocabulary(Path(sys.argv[1]) if sys.argv[1:] else VOCABULARY_FOLDER)
    os._exit(0)  # freeing them one by one would take seconds
