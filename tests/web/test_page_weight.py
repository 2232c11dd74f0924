import re

import pytest

from tests.support.practice import choose


def weight(visitor, url, seen):
    if url in seen:
        return 0
    seen.add(url)
    with visitor.client.get(url) as response:
        assert response.status_code == 200, url
        text = response.text
    folder = url.rpartition("/")[0]
    assets = re.findall(r'"(/static/[^"]+)"', text)
    assets += [f"{folder}/{name}" for name in re.findall(r'import .*"\./(\S+)";', text)]
    return len(text.encode()) + sum(weight(visitor, asset, seen) for asset in assets)


@pytest.mark.parametrize("drill", ["settle", "chips", "table"])
def test_a_practice_page_with_all_its_assets_is_under_150_kb(site, drill):
    dealer, seen = site.signed_in(), set()
    assert weight(dealer, choose(site, dealer, drill=drill).url, seen) < 150_000
    assert any(url.endswith("rack.js") for url in seen)
