"""Words that frame a question in other languages, as `stopwords.FRAMING` does in English. No library lists them.

Stems would not do, since "benutzen" and "Benutzer" have the same one.
"""

from collections.abc import Iterable
from functools import cache

from keepline.text.patterns import words

# Without accents. A `+` stands for an ending of up to three letters.
_FRAMING = {
    "german": """
        arbeit+ art benutze benutzen benutzt besser+ beste+ brauch+ danke denk+ ding+ eigentlich einfach erklar+ erst+
        falsch+ fand find+ frag+ funktionier+ gab geben geh+ gemacht genannt gerade gern+ gestern ging grund gut+
        heisse+ heisst helf+ hiess+ hilf+ idee+ kenn+ komme+ kommt kurz lass+ lautet+ letzt+ mach+ mocht+ moglich+
        morgen nehm+ nenn+ neu+ nutze nutzen nutzt passier+ problem+ projekt+ regel regeln richtig+ sache+ sag+
        schnell seh+ steh+ tun verwend+ vielleicht weiss wirklich wissen zeig+ zeit
    """,
    "french": """
        aide+ aller appelle besoin bonne+ bons connai+ continu+ correct correcte demain demander dernier+ different+
        dis dit expliqu+ facon faux fera fonctionne+ hier idee+ mal maniere marche mauvais+ meilleur+ merci mettre
        mieux montre+ nouveau+ nouvel+ pense+ plait possible pouvez pouvoir premier+ prend+ probleme+ projet+
        question+ quoi raison regle regles sais sait savoir simplement sorte temps travail+ trouve+ utilise+ va vais
        veut veux voir voudrais vouloir vraiment
    """,
    "spanish": """
        ayer ayuda+ buen+ correcta correcto cosa+ cuant+ decir diferente+ dime encontrar encuentr+ explica+ favor
        forma funciona+ gracias hara idea+ llama mal manana manera mejor+ mostrar muestra+ necesit+ nueva+ nuevo+ pasa
        pasar pensar piens+ posible pregunta+ primer+ problema+ proyecto+ quier+ razon regla+ seguir sigue tiempo tipo
        trabaj+ ultim+ usa usar uso utiliz+
    """,
    "portuguese": """
        achar acho ajud+ amanha boa boas certa certo chama coisa+ continu+ correta correto diferente+ encontr+ errad+
        explic+ favor fazemos feito forma funciona funcionam funcionar ideia+ jeito mal maneira melhor+ mostr+ nova+
        novo+ obrigad+ ontem pens+ pergunt+ possivel posso precisa precisamos preciso primeir+ problema+ projeto+
        razao regra+ sabe sei tempo tipo trabalh+ uso utiliza utilizar vai vamos vou
    """,
    "russian": """
        вопрос+ время времени вчера давай+ дела+ дело долж+ дума+ завтра знае+ знать знаю идею идея использ+
        использова+ каки+ како+ каку+ котор+ може+ называ+ найд+ найти наход+ нова+ ново+ нову+ новы+ нуж+ образом
        объясн+ перв+ плох+ покаж+ показать помо+ последн+ правил+ причин+ проблем+ продолж+ проект+ работ+ самы+
        сдела+ скаж+ тип хорош+ хоч+ явля+
    """,
}


def is_framing(spelling: str, spoken: Iterable[str]) -> bool:
    forms = {spelling, *(spelling[: len(spelling) - ending] + "+" for ending in range(4))}
    return any(not _forms(language).isdisjoint(forms) for language in spoken)


@cache
def _forms(language: str) -> frozenset[str]:
    return words(_FRAMING.get(language, ""))
