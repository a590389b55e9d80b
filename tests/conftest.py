import os
from pathlib import Path

import pytest


@pytest.fixture
def nist():
    """The folder of NIST's files, with cavp/ and acvp/ inside."""
    if not os.environ.get("AESIM_VECTORS"):
        pytest.skip("AESIM_VECTORS does not name a folder of NIST's files")
    return Path(os.environ["AESIM_VECTORS"])
