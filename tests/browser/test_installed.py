"""The ways to install the app. The tests marked `network` install the last commit."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import gnb
from tests.support.browser import (
    PROJECT_ROOT,
    download_file,
    drag_pointer,
    get_headline,
    open_page,
    open_url,
    start_server,
    wait_until,
)
from tests.support.fake_browser import create_fake_browser


def run_command(*command, cwd=None):
    return subprocess.check_output(command, cwd=cwd, text=True)


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch):
    for name in ("PYTHONPATH", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)


def assert_app_is_configured(page, server):
    open_url(page, server.url)
    expect(get_headline(page)).to_contain_text("41 of 45")
    expect(page.locator("html")).to_have_css("font-size", "15px")
    open_page(page, "Classify")
    drag_pointer(
        page,
        page.get_by_role("slider", name="petal width"),
        [(0.5, 0.5), (0.9, 0.5)],
        release=False,
    )
    expect(get_headline(page)).to_contain_text("is virginica")
    page.mouse.up()
    open_page(page, "Overview")
    connections = psutil.Process(server.pid).net_connections()
    assert {connection.laddr.ip for connection in connections} == {"127.0.0.1"}


def test_wheel_runs_from_another_directory_with_its_config(page, tmp_path):
    """The environment has only the wheel, and uses this one's libraries to need no network."""
    run_command(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, PROJECT_ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top_level_names = {name.split("/")[0] for name in archive.namelist()}
        assert "gnb/locale/zh.po" in archive.namelist()
    assert top_level_names == {"gnb", f"gnb_explorer-{gnb.__version__}.dist-info"}
    venv.create(environment := tmp_path / "environment")
    pip = sys.executable, "-m", "pip", "--python", environment / "bin" / "python"
    run_command(*pip, "install", "--no-index", "--no-deps", wheel)
    site_packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    with start_server([str(environment / "bin" / "gnb-explorer")], tmp_path) as server:
        assert_app_is_configured(page, server)


@pytest.mark.network
def test_git_url_installs_into_a_clean_environment_and_opens_every_page(page, tmp_path):
    venv.create(environment := tmp_path / "environment", with_pip=True)
    run_command(environment / "bin" / "pip", "install", f"git+{PROJECT_ROOT.as_uri()}")

    with start_server([str(environment / "bin" / "gnb-explorer")], tmp_path) as server:
        assert_app_is_configured(page, server)
        titles = page.get_by_test_id("stTopNavLink").all_inner_texts()
        assert len(titles) == len(list(PROJECT_ROOT.glob("pages/[!_]*.py")))
        for title in [*titles[1:], titles[0]]:
            previous_headline = get_headline(page).inner_text()
            open_page(page, title)
            expect(get_headline(page)).not_to_have_text(previous_headline)
            expect(get_headline(page)).to_be_visible()
            expect(page.get_by_test_id("stException")).to_have_count(0)


@pytest.mark.network
def test_make_run_replaces_an_old_environment_and_can_run_the_exported_script(page, tmp_path):
    run_command("git", "clone", "--quiet", PROJECT_ROOT, clone := tmp_path / "clone")
    # An older Python fails the version check, and its stamp files look up to date.
    (python := clone / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    for name in ("pyvenv.cfg", ".app"):
        (clone / ".venv" / name).touch()
    run_command("make", ".venv/.app", f"PYTHON={sys.executable}", cwd=clone)

    executable, opened_urls = create_fake_browser(tmp_path)
    command = ["sh", "-c", 'exec make run FLAGS="$*"', "sh"]
    with start_server(command, clone, {"BROWSER": str(executable)}, headless=False) as server:
        wait_until(opened_urls.read_text)
        assert opened_urls.read_text().split() == [server.url]
        open_url(page, server.url)
        script = download_file(page, "Python script", tmp_path)
    assert "91.1%" in run_command(python, script, cwd=tmp_path)
