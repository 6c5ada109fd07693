import io
import zipfile

import pytest


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def download(tmp_path):
    def write(files, zip_it=True):
        (path := tmp_path / "class.zip").write_bytes(zipped(files))
        if zip_it:
            return path
        with zipfile.ZipFile(path) as archive:
            archive.extractall(tmp_path / "class")
        return tmp_path / "class"

    return write
