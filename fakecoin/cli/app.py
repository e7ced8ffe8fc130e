"""``fakecoin app``"""

from typing import Annotated

import typer

from fakecoin.ui.launch import serve


def command(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501 or the next free one.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets a class in.")
    ] = "localhost",
    headless: Annotated[bool, typer.Option("--headless", help="Do not open a browser.")] = False,
) -> None:
    """Start the app."""
    serve(host=host, port=port, headless=headless)
