"""`python -m nvcore.training.dictionary [FOLDER]`: makes the vocabulary again, in place unless a folder is named."""

import gc
import os
import sys
from pathlib import Path

from nvcore.dictionary.builtin import DICTIONARY_FOLDER
from nvcore.training.dictionary.entries import build_dictionary

if __name__ == "__main__":
    gc.disable()  # millions of objects and no cycles
    build_dictionary(Path(sys.argv[1]) if sys.argv[1:] else DICTIONARY_FOLDER)
    os._exit(0)  # freeing them one by one would take seconds
