import pytest
from cases import write_wedge
from harness import BACKENDS, require_backend


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wedge()


@pytest.fixture(params=BACKENDS)
def backend(request):
    require_backend(request.param)
    return request.param
