"""Reads the reports of any release."""


def statuses(report):
    return {m["id"]: m["status"] for case in report["cases"] for m in case["mutants"]}
