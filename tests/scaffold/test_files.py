from eigenbook.scaffold.files import list_files


def test_list_files_omits_private_hidden_and_backup_files(make_book):
    expected = [".gitignore", "content/book.toml", "exercises/__init__.py"]
    omitted = ["data/_drafts/marks.csv", "en/_notes.md", "static/.git/config", "logo.svg~"]
    root = make_book(dict.fromkeys([*expected, *omitted], ""))
    assert list(list_files(root)) == expected
