"""A house's own .po files."""

from tests.support.site import Site

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


def write(data, code, text):
    path = data / "languages" / f"{code}.po"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def po(translations):
    """The text of a file. A plural's key and its translation are tuples."""
    entries = []
    for source, text in translations.items():
        if isinstance(source, str):
            entries.append(f'msgid "{source}"\nmsgstr "{text}"\n')
        else:
            forms = "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(text))
            entries.append(f'msgid "{source[0]}"\nmsgid_plural "{source[1]}"\n{forms}')
    return HEADER + "\n".join(entries)


def restarted_with(site, **languages):
    for code, translations in languages.items():
        write(site.store.directory, code, po(translations))
    return Site(site.store, site.db)


def browser_in(visitor, accepted):
    visitor.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = accepted
    return visitor
