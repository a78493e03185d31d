"""Which of this machine's addresses a class is to use."""

import socket
import sys

import psutil

from mle_core.errors import DataError


def network_addresses() -> dict[str, str]:
    """Each IPv4 address that a neighbour could reach, and its interface. No packet is sent.

    A tunnel, or a network of one address, is usually a VPN's, and comes last.
    """
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (each, name)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running
        and each.family == socket.AF_INET
        and not each.address.startswith(("127.", "169.254."))
    ]
    found.sort(key=lambda pair: bool(pair[0].ptp) or pair[0].netmask == "255.255.255.255")
    return {each.address: name for each, name in found}


def classroom_address(wanted: str | None) -> str:
    """`wanted`, which may be a name. Otherwise the instructor chooses, if there are several."""
    if wanted:
        return wanted
    addresses = network_addresses()
    if not addresses:
        raise DataError("This machine is on no network. Join the room's network and try again.")
    numbered = {str(number): address for number, address in enumerate(addresses, 1)}
    if len(addresses) == 1:
        return numbered["1"]
    print("This machine has several addresses. The class cannot reach a VPN's.")
    for number, address in numbered.items():
        print(f"  {number}. {address} ({addresses[address]})")
    if not sys.stdin.isatty():
        print("The first is used. Choose another with --address.")
        return numbered["1"]
    while (number := input("Which is on the room's network? [1] ").strip() or "1") not in numbered:
        print(f"Type a number from 1 to {len(numbered)}.")
    return numbered[number]
