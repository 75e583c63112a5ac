def heading(name):
    return f"Receipt for {name}"
