name: investigator
description: Finds the cause of a failure in your logs and tables, and shows its work in a notebook and a report.
questions:
  - Why did batch B-2418 in the sample fail?
  - Is the new powder lot to blame? Test that against the sample data.
  - Build a timeline of the sample incident from line.log.
  - Write up the sample incident as a Word report, with a chart.
skills: [five-whys, incident-review, profile-table]
max_rounds: 30
