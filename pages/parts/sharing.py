"""The QR code of a link."""

import segno

#: The most that one QR code holds.
LONGEST_ADDRESS = 2900


def qr_code(address: str) -> str:
    """An SVG picture, as a data address."""
    return segno.make_qr(address, error="L").svg_data_uri(light="#fff", border=3, omitsize=True)
