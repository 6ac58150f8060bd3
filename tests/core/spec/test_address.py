from core.spec.address import Address


def test_an_address_in_each_of_its_spellings():
    address = Address.of("bandit.arms.2.sd")
    assert address == Address(("bandit", "arms")) / 1 / "sd"
    assert (address.dotted, str(address), address.rest.in_words()) == (
        "bandit.arms.2.sd",
        "bandit.arms[2].sd",
        "arm 2, sd",
    )
    assert (address.agent, Address.of("agents.3.c").agent) == (None, 2)
