"""A build backend (PEP 517) that runs configure and make, and packs what they leave in python/.

The package holds no extension module, only a shared library, so one wheel serves every Python 3.
"""

from __future__ import annotations

import base64
import hashlib
import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

METADATA = """\
Metadata-Version: 2.1
Name: qinet
Version: {version}
Summary: One-hidden-layer networks at fp64 machine precision, with proved errors
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Provides-Extra: torch
Requires-Dist: torch; extra == "torch"
Provides-Extra: onnx
Requires-Dist: onnx; extra == "onnx"
Description-Content-Type: text/markdown

{readme}"""


def _configure(folder: Path) -> tuple[Path, str]:
    """Configures a copy of the source, which stays as it is. Returns the copy and its version."""
    tree = folder / "qinet"
    products = ("build", ".*", "*.o", "*.lo", "*.la", "*.so", "config.status", "*venv*")
    shutil.copytree(".", tree, symlinks=True, ignore=shutil.ignore_patterns(*products))
    if not (tree / "configure").exists():
        subprocess.run(["autoreconf", "--install"], cwd=tree, check=True)
    flags = shlex.split(os.environ.get("CONFIGURE_FLAGS", ""))
    subprocess.run(["./configure", "--disable-static", *flags], cwd=tree, check=True)
    banner = subprocess.check_output(["./configure", "--version"], cwd=tree, text=True)
    return tree, banner.split()[2]


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        tree, version = _configure(Path(folder))
        subprocess.run(["make", f"-j{os.cpu_count()}", "python-package"], cwd=tree, check=True)
        files = {
            f"qinet/{path.name}": path.read_bytes()
            for path in sorted((tree / "python" / "qinet").iterdir())
            if path.is_file()
        }

    tag = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
    info = f"qinet-{version}.dist-info"
    readme = Path("README.md").read_text(encoding="utf-8")
    files[f"{info}/METADATA"] = METADATA.format(version=version, readme=readme).encode()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: qinet\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(_record_line(*entry) for entry in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    name = f"qinet-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        tree, version = _configure(Path(folder))
        subprocess.run(["make", "dist"], cwd=tree, check=True)
        name = f"qinet-{version}.tar.gz"
        shutil.copy(tree / name, sdist_directory)
    return name
