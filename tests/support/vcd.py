"""A small reader of VCDs, which shares nothing with the product's."""


def read_vcd(path):
    """Each signal's changes as (time, value), by its dotted path."""
    words = iter(path.read_text().split())
    scopes, names, changes, time = [], {}, {}, 0
    for word in words:
        if word == "$scope":
            next(words)
            scopes.append(next(words))
        elif word == "$upscope":
            scopes.pop()
        elif word == "$var":
            _, _, code, name = (next(words) for _ in range(4))
            names[".".join([*scopes, name])] = changes.setdefault(code, [])
        elif word == "$enddefinitions":
            break
    for word in words:
        if word[0] == "#":
            time = int(word[1:])
        elif word[0] == "b":
            changes[next(words)].append((time, int(word[1:], 2)))
        elif word[0] in "01":
            changes[word[1:]].append((time, int(word[0])))
    return names


def value_at(changes, time):
    """With that time's own changes."""
    return [value for when, value in changes if when <= time][-1]
