import os
import subprocess

import httpx
import pytest

from judgefarm.store.store import Store

NOBODY = 65534
REQUEST = 'exec 3<>"/dev/tcp/$0/$1"; printf "GET / HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n" >&3; head -1 <&3'


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can ask as another user")
def test_the_viewer_refuses_the_machines_other_users(cli):
    Store(cli.folder / ".judgefarm").close()
    address = httpx.URL(cli.view())
    assert httpx.get(address).status_code == 200
    command = ["bash", "-c", REQUEST, address.host, str(address.port)]
    assert b" 403 " in subprocess.check_output(command, user=NOBODY, cwd="/")
