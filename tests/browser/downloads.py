def download(button):
    """Press a button, and return the path of the file that it saves."""
    with button.page.expect_download() as started:
        button.click()
    return started.value.path()


def save(page, name):
    return download(page.get_by_role("button", name=name))
