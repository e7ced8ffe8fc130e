from fakecoin.ui.compare import STYLE, views
from fakecoin.ui.frame import page
from fakecoin.ui.linked import check_link
from fakecoin.ui.tape import add_style

with page("Compare", "Which detector catches most?"):
    add_style(STYLE)
    check_link(views.CONTROLS)
    views.choose_view().show()
