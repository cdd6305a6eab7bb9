"""Every word list: the names that state what a column or a row is for."""

import re

from gnb.data.cells import normalize_name, split_name


def _build_word_set(words: str) -> frozenset[str]:
    return frozenset(map(normalize_name, words.split()))


# Results of `score_target_name`. Being the last column adds `LAST_COLUMN_SCORE`.
CLASS_NAME_SCORE = 6.5
OUTCOME_NAME_SCORE = 6.0
WEAK_NAME_SCORE = 2.1
LAST_COLUMN_SCORE = 3.25

_CLASS = _build_word_set(
    "class classes label labels target klasse classe clase klasa klass kelas sınıf sinif lớp "
    "třída osztály etiqueta rótulo etiket nhãn класс клас метка κλάση 类别 分类 标签 類別 分類 "
    "標籤 ラベル クラス 클래스 레이블 분류"
)
_OUTCOME = _build_word_set(
    "y species outcome diagnosis survived churn churned exited attrition fraud spam sentiment "
    "variety cultivar classification satisfaction approved purchased play passed admit admitted "
    "especie espèce diagnose diagnóstico diagnosa klasifikasi clasificación classificação "
    "вид диагноз 品种 诊断 診断"
)
# These also head measurements and intermediate results, so they must look like classes too.
_RESULT = _build_word_set(
    "result decision verdict resultado résultat risultato resultaat rezultat ergebnis wynik "
    "výsledek sonuç hasil keputusan decisión decisão karar kếtquả результат решение исход "
    "النتيجة نتیجه 结果 結果 判定 결과 판정"
)
_STATUS = _build_word_set("status estado statut durum статус")
_ATTRIBUTE_STATUS = _build_word_set(
    "marital marriage civil family relationship personal employment job work working student "
    "housing home ownership residence smoking smoker social socioeconomic economic education "
    "insurance checking savings account membership pernikahan perkawinan nikah menikah"
)
_WEAK_OUTCOME = _STATUS | _build_word_set(
    "type quality category grade group kind response default output pass failure disease risk "
    "rating digit letter art sorte tipo categoria kategorie kategori 类型"
)
_IDENTIFIER = _build_word_set("id uuid guid identifier 编号 序号 学号 編號 番号")
_SERIAL = _build_word_set("index idx row rowid rownames no nr num number serial key code # № номер")
# As in PASSENGERID, but not in a word such as "paid".
_JOINED_ID = re.compile(r"(?<![ao])(?<!ac|br|gr|ov)(?<!lip|flu|iqu|sol|val|hum|rap)(?<!^b)id$")
_ENTITY = _build_word_set(
    "patient subject participant person user customer client speaker respondent student "
    "paciente pasien sujeto proband пациент 患者 被试"
)
_CODE = _build_word_set(
    "zip zipcode postcode postal code pincode plz cep kode kodepos código 邮编 郵便番号"
)
_MEASUREMENT = _build_word_set(
    "age hour hours hrs dose years experience height weight length size temperature x "
    "income salary price amount revenue population cost"
)
_DATE = _build_word_set("date datetime timestamp datum fecha tanggal дата 日期 日付")
_BIRTH = _build_word_set("dob birth birthday birthdate born")
_TIME = _DATE | _build_word_set("time t ts epoch day zeit tiempo waktu время 时间 時間")
_PERSONAL = _build_word_set(
    "name names surname firstname lastname email phone address url nom nombre nama 姓名"
)
TEXT_HEADERS = _build_word_set("text message review comment sentence tweet sms content body 文本")

_TOTAL = (
    r"totals?|totale|totaal|sum|summe|suma|somme|gesamt|ergebnis|合计|总计|合計|小计|итого|всего"
)
# Excel writes "Total North" or "North Total", depending on the language.
SUBTOTAL_PATTERN = rf"(?i)^\s*(zwischensumme|sub ?total|(.* )?({_TOTAL})|({_TOTAL}) .*):?\s*$"
_STATISTIC = re.compile(
    rf"(?:(?P<sum>(?:grand |sub ?)?(?:{_TOTAL})|gesamtergebnis|total général)"
    r"|(?P<mean>mean|average|avg|median|mittelwert|moyenne|平均)|(?P<count>count)"
    r"|(?P<min>min(?:imum)?)|(?P<max>max(?:imum)?)|(?P<var>var(?:iance)?)"
    r"|(?P<std>s\.?d\.?|std|(?:st?d?\.?|standard) ?dev(?:iation)?)):?",
    re.IGNORECASE,
)


def score_target_name(name: str) -> float:
    """Return how strongly `name` marks the class column, from 0 to `CLASS_NAME_SCORE`."""
    words, key = split_name(name), normalize_name(name)
    if key == "y":
        return 3  # As often a coordinate as a class.
    if key in _CLASS:
        return CLASS_NAME_SCORE
    if key in _OUTCOME:
        return OUTCOME_NAME_SCORE
    if key in _RESULT or (not key.isascii() and key.endswith(tuple(_RESULT))):
        return LAST_COLUMN_SCORE + 1.25
    is_qualified = len(words) > 1 and not _ATTRIBUTE_STATUS.intersection(words)
    if is_qualified and (_STATUS | _RESULT).intersection([words[0], words[-1]]):
        return LAST_COLUMN_SCORE + 0.25
    if _CLASS.intersection(words):
        return 3
    if _OUTCOME.intersection(words) - {"y"}:
        return 2.5
    if key in _WEAK_OUTCOME:
        return WEAK_NAME_SCORE
    return 1.5 if _WEAK_OUTCOME.intersection(words[-1:]) else 0


def get_statistic_name(text: str) -> str | None:
    """Return sum, mean, count, min, max, var or std if `text` names that statistic."""
    match = _STATISTIC.fullmatch(text)
    return match.lastgroup if match else None


def is_saved_index_name(name: str) -> bool:
    return re.fullmatch(r"Unnamed: 0(\.\d)*|__index_level_\d__", name) is not None


def is_identifier_name(name: str) -> bool:
    words = split_name(name)
    return bool(_IDENTIFIER.intersection(words[:1] + words[-1:]))


def is_bare_identifier_name(name: str) -> bool:
    return normalize_name(name) in _IDENTIFIER


def is_serial_number_name(name: str) -> bool:
    """Return a weaker hint than `is_identifier_name`: a "number" may be a count."""
    return any(word in _SERIAL or _JOINED_ID.search(word) for word in split_name(name)[-1:])


def is_entity_name(name: str) -> bool:
    """Return whether `name` is like "subject" or "PatientNo", and unlike "patient age"."""
    words = [word for word in split_name(name) if word not in _IDENTIFIER | _SERIAL | _PERSONAL]
    return len(words) == 1 and words[0].removesuffix("id") in _ENTITY


def is_code_name(name: str) -> bool:
    words = split_name(name)
    return bool(_CODE.intersection(words[:1] + words[-1:])) and "of" not in words


def is_measurement_name(name: str) -> bool:
    return bool(_MEASUREMENT.intersection(split_name(name)))


def is_date_name(name: str) -> bool:
    return bool(_DATE.intersection(split_name(name))) or is_birth_date_name(name)


def is_birth_date_name(name: str) -> bool:
    words = split_name(name)
    return bool(_BIRTH.intersection(words)) and (len(words) == 1 or "date" in words)


def is_time_name(name: str) -> bool:
    return bool(_TIME.intersection(split_name(name)))


def is_personal_name(name: str) -> bool:
    return bool(_PERSONAL.intersection(split_name(name)[-1:]))
