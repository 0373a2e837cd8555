"""Installs gensim, which trains the entity vectors, beside the Python that runs this script.

gensim has no wheel for Python 3.14, and the generated C in its source release is too old to
compile there. Its wheel for 3.13 carries newer C, so the source is built with that instead.
"""

import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

VERSION = "4.4.0"


def pip(*arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=False).returncode:
        sys.exit("gensim was not installed; pip says why above. Building it needs a C++ compiler.")


if not find_spec("gensim"):
    with TemporaryDirectory() as name:
        folder = Path(name)
        download = "download", f"gensim=={VERSION}", "--no-deps", "--dest", folder
        pip(*download, "--no-binary", "gensim")
        pip(*download, "--only-binary", ":all:", "--python-version", "3.13")
        with tarfile.open(next(folder.glob("*.tar.gz"))) as release:
            release.extractall(folder)
        source = folder / f"gensim-{VERSION}"
        with ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(source, [n for n in wheel.namelist() if n.endswith((".c", ".cpp"))])
        pip("install", source)
