"""Which texts count: those that were given as answers, and read."""

import unicodedata
from collections.abc import Sequence

import regex

from emocause.result import Result

COUNTED, BLANK, PLACEHOLDER, UNREAD = "counted", "blank", "placeholder", "not read"
_MAX_QUESTIONS = 20  # more are each text's own context, such as the post that it replies to
# What forms and people write in place of an answer. "Nothing" and "no" answer a question.
_PLACEHOLDER = regex.compile(
    r"""
    n/?a | n\.a | nan | null | x+ | tbd | blank | left\ blank | empty | missing | skip(ped)?
    | (did\ ?n[o'’]?t|prefer\ not\ to|declined?\ to)\ (answer|respond|comment|say) | unanswered
    | not\ (answered|applicable|available|provided|given|stated)
    | no\ (further\ )?(answer|response|reply|comment|text|data)s?(\ (given|provided))?
    | k\.?\ ?a | keine\ (angaben?|antwort) | kein\ kommentar
    | n\.?v\.?t | geen\ (antwoord|commentaar)
    | (sans|pas\ de|aucune?)\ (objet|réponse|commentaire)s? | non\ (applicable|renseigné)
    | ns/nc | sin\ (respuesta|comentario)s? | no\ (aplica|contesta|responde|respondió)
    | sem\ (resposta|comentário)s? | não\ (se\ aplica|respondeu) | nessuna?\ (risposta|commento)
    | brak\ odpowiedzi | cevap\ yok | yorum\ yok | tidak\ ada\ (jawaban|komentar) | không\ trả\ lời
    | нет\ (ответа|данных) | без\ (ответа|комментариев) | н/д
    | لا\ (تعليق|ينطبق|إجابة|توجد\ إجابة) | بدون\ (تعليق|إجابة)
    | लागू\ नहीं | कोई\ (उत्तर|जवाब|टिप्पणी)\ नहीं | ไม่(ระบุ|ตอบ|มีความคิดเห็น)
    | 空 | 跳[过過] | 不[适適]用 | [未无無](回答|作答|填[写寫]?)
    | [此该]?用户(未|没有)(填写|及时)?.{0,4}(评价|评论).*
    | 回答なし | 該当なし | 未記入 | ノーコメント | 무응답 | (응답|답변|해당\ ?(사항)?)\ ?없음
    """,
    regex.VERBOSE,
)
_MARKS = " -‐–—_.。,?/\\*#~·・ー"


def is_placeholder(text: str) -> bool:
    words = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    bare = words.strip(_MARKS + "()[]<>!\"'")
    return bool(_PLACEHOLDER.fullmatch(bare)) or not words.strip(_MARKS)  # ":(" is an answer


def status_of(result: Result) -> str:
    if result.model is None and result.warning and not result.findings:
        return UNREAD
    if not result.text.strip():
        return BLANK
    return PLACEHOLDER if is_placeholder(result.text) else COUNTED


def by_question(results: Sequence[Result]) -> dict[str, list[int]]:
    """The positions of each question's results. Those that have none stand under ""."""
    places: dict[str, list[int]] = {}
    for at, result in enumerate(results):
        places.setdefault(result.question or "", []).append(at)
    return places if 0 < len(places) <= _MAX_QUESTIONS else {"": list(range(len(results)))}
