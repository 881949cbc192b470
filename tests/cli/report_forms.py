"""What SARIF 2.1.0, GitHub and Stryker's report format ask of the parts that the tool writes.

Every object is closed. A field that a reporter gains must be looked up in the format's own schema,
and then added here.
"""

TEXT = {"type": "string"}
NAME = {"type": "string", "minLength": 1}
POSITIVE = {"type": "integer", "minimum": 1}
PERCENT = {"type": "integer", "minimum": 0, "maximum": 100}
ANY_FIELDS = {"type": "object"}


def fields(optional=None, **required):
    return {
        "type": "object",
        "properties": required | (optional or {}),
        "required": list(required),
        "additionalProperties": False,
    }


def each(item):
    return {"type": "array", "items": item, "uniqueItems": True}


def by_name(value):
    return {"type": "object", "additionalProperties": value}


def one_of(*values):
    return {"enum": list(values)}


MESSAGE = fields(text=NAME)
LOCATION = fields(
    physicalLocation=fields(
        artifactLocation=fields(uri={"type": "string", "pattern": "^[A-Za-z0-9/:%._~-]+$"}),
        region=fields(startLine=POSITIVE, startColumn=POSITIVE),
    ),
    optional={"id": POSITIVE, "message": MESSAGE},
)
RESULT = fields(
    ruleId=NAME,
    level=one_of("note", "warning", "error"),
    message=MESSAGE,
    locations=each(LOCATION),
    partialFingerprints=fields(primaryLocationLineHash=NAME, optional={"mutantId/v1": NAME}),
    optional={
        "baselineState": one_of("new", "unchanged"),
        "relatedLocations": each(LOCATION),
        "properties": ANY_FIELDS,
    },
)
RULE = fields(id=NAME, shortDescription=MESSAGE, fullDescription=MESSAGE, help=MESSAGE)
DRIVER = fields(name=NAME, version=NAME, rules=each(RULE))
INVOCATION = fields(
    executionSuccessful=one_of(True),
    toolExecutionNotifications=each(fields(level=one_of("warning"), message=MESSAGE)),
)
SARIF_RUN = fields(
    tool=fields(driver=DRIVER),
    invocations=each(INVOCATION),
    columnKind=one_of("unicodeCodePoints"),
    results=each(RESULT),
    optional={"properties": ANY_FIELDS},
)
SARIF = fields(version=one_of("2.1.0"), runs=each(SARIF_RUN), optional={"$schema": NAME})

POSITION = fields(line=POSITIVE, column=POSITIVE)
MUTANT = fields(
    id=NAME,
    mutatorName=NAME,
    location=fields(start=POSITION, end=POSITION),
    status=one_of("Killed", "Timeout", "Survived", "Ignored", "CompileError", "Pending"),
    optional={"description": TEXT, "statusReason": TEXT, "killedBy": each(NAME)},
)
STRYKER = fields(
    schemaVersion=one_of("2"),
    thresholds=fields(high=PERCENT, low=PERCENT),
    files=by_name(fields(language=NAME, source=TEXT, mutants=each(MUTANT))),
    optional={
        "testFiles": by_name(fields(tests=each(fields(id=NAME, name=NAME)))),
        "framework": fields(name=NAME, version=NAME),
        "config": ANY_FIELDS,
    },
)
