name: analyst
description: Reads your documents and writes reports in which every figure has its source. It comes with a year of papers from an invented bicycle hire scheme.
questions:
  - How did trips and revenue change over 2025, and why?
  - Write a findings report on whether to renew the maintenance contract.
  - Where do the documents disagree with each other?
  - What changes between the current maintenance contract and the renewal offer?
skills: [executive-summary, compare-documents, decision-memo]
max_rounds: 20
