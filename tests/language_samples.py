"""A few model-written lines in each language."""

SAMPLES = {
    "en": [
        "It isn’t far from the café to the harbour, and we can walk there.",
        "She said that “the ferry” would be late again – as it was on Monday.",
        "I have never seen so many boats in one place.",
    ],
    "de": [
        "Wir gehen über die Brücke, weil es auf der Straße zu laut ist.",
        "Ich habe das Frühstück für dich und die Kinder schon gemacht.",
        "Können wir nicht noch ein Stück mit dem Zug fahren?",
    ],
    "fi": [
        "Minä en tiedä, onko hän jo kotona vai vielä töissä.",
        "Tänään on niin kylmä päivä, että me emme lähde ulos.",
        "Se oli hyvä kirja, mutta tämä on vielä parempi kuin se.",
    ],
    "ru": [
        "Мы пошли на рынок, но он был уже закрыт.",
        "Я не знаю, когда она вернётся из города и что нам привезёт.",
        "Это очень старый дом, в нём всё ещё живут люди.",
    ],
}


def sample(language):
    return "".join(f"{line}\n" for line in SAMPLES[language])
