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
        with st.expander("How it works", icon="💡"):
            st.markdown(
                "Before each flip the filter predicts what you will type. A coin cannot be "
                "predicted; people can. Each good prediction adds to the evidence that you are a "
                "faker, and each bad one takes from it. It starts at even odds and catches you "
                "when the evidence touches the red line. In a round, the line starts at 20:1 and "
                "closes in. In survival it stays at 20:1, but the learned filter remembers your "
                "earlier games. Either way it catches at most 5% of real coins.\n\n"
                "Heads is **H**, **1**, **←** or **↑**. Tails is **T**, **0**, **→** or **↓**. "
                "**Backspace** undoes a flip or a restart, and you can paste flips straight in."
            )
        compare_link()
