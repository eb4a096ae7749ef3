"""Package the running engine as a wheel, so that a book's workflow builds with the same code."""

from importlib.metadata import distribution
from pathlib import Path

from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

import eigenbook
from eigenbook.resources import BUNDLE_ROOT, SOURCE_DIRECTORIES
from eigenbook.scaffold.files import list_files


def write_engine_wheel(output_directory: Path) -> Path:
    """Write the wheel into `output_directory`, and return its path."""
    files = list_files(Path(eigenbook.__file__).parent, "eigenbook/")
    for name in SOURCE_DIRECTORIES:  # in a checkout, these are outside the package
        files |= list_files(BUNDLE_ROOT / name, f"eigenbook/bundled/{name}/")
    installed = distribution("eigenbook")
    licenses = [f"licenses/{name}" for name in installed.metadata.get_all("License-File", [])]

    output_directory.mkdir(parents=True, exist_ok=True)
    wheel_path = output_directory / f"eigenbook-{installed.version}-py3-none-any.whl"
    with WheelFile(wheel_path, "w") as wheel:
        for name, path in files.items():
            wheel.writestr(name, path.read_bytes())
        for name in ("METADATA", "WHEEL", "entry_points.txt", *licenses):
            if (text := installed.read_text(name)) is not None:
                wheel.writestr(f"{wheel.dist_info_path}/{name}", text)
    return wheel_path
