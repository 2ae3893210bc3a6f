name: advisor
description: Helps you choose among a made-up shop's phones, laptops and earphones.
questions:
  - A light laptop under 900 with 16 GB
  - Which phone under 500 has the longest battery life?
  - Compare the Tessel Air 13 and the Norvik Feather 14
  - Noise-cancelling earphones for running
  - How long do I have to return something?
tools: [query_catalog, item_details, compare_items, show_cards, search_knowledge]
