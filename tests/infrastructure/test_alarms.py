"""The alarms and the dashboard must name metrics that are sent, and cost little while idle."""

import json
import re
from typing import get_args

import pytest

from stepwell.assets import asset
from stepwell.services.telemetry import Metric, measure
from tests.infrastructure.test_template import TEMPLATE, resources

ALARMS = resources("AWS::CloudWatch::Alarm")
NAMESPACE = TEMPLATE["Globals"]["Function"]["Environment"]["Variables"][
    "POWERTOOLS_METRICS_NAMESPACE"
]
RUNBOOK = (asset("template.yaml").parent / "docs/runbook.md").read_text()


@pytest.mark.parametrize("alarm", ALARMS.values(), ids=ALARMS)
def test_an_alarm_notifies_the_topic_and_has_its_place_in_the_runbook(alarm):
    name = alarm["AlarmName"]["Fn::Sub"].removeprefix("${AWS::StackName}-")
    assert alarm["AlarmActions"] == [{"Ref": "AlarmTopic"}]
    assert f"runbook.md#{name}" in alarm["AlarmDescription"]
    assert f"\n## {name}\n" in RUNBOOK


def test_alarms_watch_metrics_as_they_are_logged(capsys, monkeypatch):
    monkeypatch.setenv("POWERTOOLS_METRICS_NAMESPACE", "Stepwell/stack")
    measure(dict.fromkeys(get_args(Metric), 1))
    logged = json.loads(capsys.readouterr().out)
    [sent] = logged["_aws"]["CloudWatchMetrics"]
    dimensions = [{"Name": name, "Value": logged[name]} for name in sent["Dimensions"][0]]

    assert sent["Namespace"] == "Stepwell/stack"
    for alarm in (each for each in ALARMS.values() if each["Namespace"] != "AWS/Lambda"):
        assert (alarm["Namespace"], alarm["Dimensions"]) == (NAMESPACE, dimensions)
        assert alarm["MetricName"] in logged


def test_the_dashboard_charts_every_metric():
    body = resources("AWS::CloudWatch::Dashboard")["Dashboard"]["DashboardBody"]["Fn::Sub"]
    lines = [line for w in json.loads(body)["widgets"] for line in w["properties"]["metrics"]]
    assert {line[1] for line in lines if line[0] == NAMESPACE["Fn::Sub"]} == set(get_args(Metric))


def test_the_optional_dashboard_deploys_with_the_alarms(emulator):
    kept = {n: r for n, r in TEMPLATE["Resources"].items() if "::CloudWatch::" in r["Type"]}
    kept |= {name: {"Type": "AWS::SNS::Topic"} for name in ("AlarmTopic", "TickFunction")}
    template = {part: TEMPLATE[part] for part in ("Parameters", "Conditions")} | {"Resources": kept}
    stacks, watch = emulator.client("cloudformation"), emulator.client("cloudwatch")
    chosen = [{"ParameterKey": "CloudWatchDashboard", "ParameterValue": "true"}]
    stacks.create_stack(StackName="watched", TemplateBody=json.dumps(template), Parameters=chosen)
    stacks.get_waiter("stack_create_complete").wait(
        StackName="watched", WaiterConfig={"Delay": 0.1}
    )

    assert len(watch.describe_alarms(AlarmNamePrefix="watched-")["MetricAlarms"]) == len(ALARMS)
    body = watch.get_dashboard(DashboardName="watched-us-east-1")["DashboardBody"]
    assert "Stepwell/watched" in body and "${" not in body


def test_the_fixed_charges_leave_an_idle_month_under_two_dollars():
    secrets, ticking = resources("AWS::SecretsManager::Secret"), 0.25
    assert 0.10 * len(ALARMS) + 0.40 * len(secrets) + ticking < 2
    assert TEMPLATE["Resources"]["Dashboard"]["Condition"] == "HasDashboard"
    assert TEMPLATE["Parameters"]["CloudWatchDashboard"]["Default"] == "false"
    assert not re.search(r"'Metrics':|'Period': \d\d?,", str(ALARMS))  # These cost more.
