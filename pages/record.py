from fakecoin.ui.frame import page
from fakecoin.ui.record.forms import first_sitting
from fakecoin.ui.record.sitting import draw_sitting
from fakecoin.ui.record.storage import open_notebook

with page("Record", "Record real tosses"):
    if notebook := open_notebook():
        if notebook.sittings:
            draw_sitting(notebook)
        else:
            first_sitting(notebook)
