from fakecoin.ui.frame import page
from fakecoin.ui.record.notebook import read_ahead
from fakecoin.ui.record.views import (
    draw_sitting,
    first_sitting,
    offer_the_studies,
    open_notebook,
    warn_of_blocked_storage,
)

with page("Record", "Record real tosses"):
    read_ahead()
    offer_the_studies()
    if notebook := open_notebook():
        if notebook.sittings:
            draw_sitting(notebook)
        else:
            first_sitting(notebook)
        warn_of_blocked_storage()
