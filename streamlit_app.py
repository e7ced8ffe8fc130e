"""The app, and its home page: the game."""

import streamlit as st

from fakecoin.ui.launch import lifespan, middleware, routes

if __name__ != "__main__":
    # Streamlit imports this file once, to start the server, and then runs it as a page for every
    # visit. The page's modules wait until then: their components need a running server.
    app = st.App(__file__, lifespan=lifespan, routes=routes(), middleware=middleware())
else:
    from fakecoin.ui.frame import page
    from fakecoin.ui.game.view import compare_link, game_pad

    with page("Play"):
        game_pad()
        compare_link()
