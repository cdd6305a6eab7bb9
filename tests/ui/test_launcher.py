import subprocess
import sys

from tests.support.browser import PROJECT_ROOT


def test_server_starts_before_the_numerical_libraries_are_imported():
    """They load in a thread while the browser starts, if gnb/__init__.py imports lazily."""
    code = "import sys, app, gnb.ui.launcher; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=PROJECT_ROOT, text=True)
    assert {"gnb", "pandas", "scipy", "sklearn"} & set(output.split()) == {"gnb"}
