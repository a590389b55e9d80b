"""Runs the built programs as a user would. AESIM_BUILD names the build folder."""

import functools
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("AESIM_BUILD", ROOT / "build/release"))
BIN = BUILD / "bin"

# FIPS 197, Appendix C.1.
KEY = "000102030405060708090a0b0c0d0e0f"
PLAIN = "00112233445566778899aabbccddeeff"
CIPHER = "69c4e0d86a7b0430d8cdb78070b4c55a"


def run(*command, status=0, env=None, **options):
    """Runs any command, with our programs first on the PATH, and checks its exit status."""
    ours = {"PATH": f"{BIN}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(BUILD.resolve() / "cache")}
    environment = {**os.environ, **ours, **(env or {})}
    options = {"stdout": subprocess.PIPE, "text": True, "timeout": 1800, **options}
    done = subprocess.run(
        list(map(str, command)), stderr=subprocess.PIPE, env=environment, **options
    )
    assert done.returncode == status, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def result(*command, **options):
    """The command's JSON."""
    return json.loads(run(*command, "--format", "json", **options).stdout)


def refusal(*command, **options):
    """The message of a command that must exit 2 and print no result."""
    done = run(*command, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def peak_megabytes(*command, **options):
    """The most memory that the command held."""
    return int(run("/usr/bin/time", "-f", "%M", *command, **options).stderr.split()[-1]) / 1024


def design_ids():
    return [design["id"] for design in result("aesim", "list")]


@functools.cache
def described(design):
    return result("aesim", "describe", design, "--engine", "native")


def is_gcm(design):
    return "gcm" in described(design)["modes"]
