"""The link and QR code for exactly this view, with what would stop them working."""

import ipaddress
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from pages.parts import link

#: A page that shows data no link can carry, such as an upload, sets this session key to True.
PRIVATE_DATA = "shows-private-data"


def is_local(address: str) -> bool:
    """Whether only the machine that runs the app can open `address`."""
    host = urlsplit(address).hostname or "localhost"
    try:
        parsed = ipaddress.ip_address(host)
    except ValueError:
        return host.split(".")[-1] == "localhost"
    return parsed.is_loopback or parsed.is_unspecified


def share_panel() -> None:
    state = link.current()
    # The room opens the link on phones, where a projector's layout would hide the lesson.
    carried = {key: value for key, value in (state.written or {}).items() if key != link.PROJECTOR}
    address = f"{st.context.url or 'http://localhost'}?{urlencode(carried)}".removesuffix("?")
    if is_local(address):
        st.warning(
            "Only this computer can open this address. To reach a room, start the app with "
            "`likelihood-lab --classroom`, open the address it prints, and share from there."
        )
    if state.omitted or st.session_state.get(PRIVATE_DATA):
        st.warning(
            "This link cannot carry your data: uploads stay private, and typed data must fit in "
            f"{link.MAX_LENGTH:,} characters. Send the data separately, or send the offline "
            "explorer from the **Save** menu."
        )
    st.code(address, language=None, wrap_lines=True)
    code = segno.make_qr(address, error="L")
    picture = code.svg_data_uri(light="#fff", border=3, omitsize=True)
    st.html(f'<img class="lab-qr" alt="QR code of the link above" src="{picture}">')
