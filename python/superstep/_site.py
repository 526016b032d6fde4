"""The page's files, which the wheel carries."""

from pathlib import Path

FOLDER = Path(__file__).parent / "site"


def site_files() -> dict[str, bytes]:
    """By their paths within the site."""
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in FOLDER.rglob("*") if path.is_file()}
