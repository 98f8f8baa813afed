# A policy that uses every kind of block.
version: 1
people:
  discord:user:1300000000000000123: { tier: owner, note: me }
  tg:user:7001: { tier: member }
groups:
  maintainers: [can-view:discord:channel:59, tg:user:7002, list:subscribers]
capabilities:
  crm:lookup: read
  crm:refund: destructive
agents:
  assistant: { model: main/large, fallback: main/small, prompt: You help me., capabilities: ["*"], max_steps: 9 }
  support:
    model: main/small
    capabilities: [messages:*, crm:*]
    memory: { write: support, read: [faq], recall: [manuals] }
budget: { tokens_per_day: 2000000, tokens_per_month: 30000000 }
default: { limit: { turns_per_hour: 20 }, hear_bots: mentioned, browser: owners }
dm: { decline: "Ask for {sender_id} to be listed." }
bots:
  nova:
    platform: discord
    agent: assistant
    gates: { moderation: true }
    budget: { tokens_per_day: 500000 }
    unknown_chats: leave
    approvals_chat: discord:channel:52
    native_commands: false
    match_names: true
    default: { mention_patterns: ['\bnova\b'], ignore_other_mentions: true }
    dm: { agent: support, members: [group:maintainers], pairing: true }
    chats:
      discord:guild:41:
        title: Acme
        agent: support
        members: [listed, discord:role:61, name:kim]
        commands: [help, talk]
        capabilities: [messages:read, crm:*]
        review_up_to: write
        context: { from: members, peers: true }
        contexts: { client: acme }
        budget: { tokens_per_day: 100000 }
        channels:
          discord:channel:51: { members: everyone, engage: always, auto_thread: true, prompt: Be brief. }
          name:off-topic: { enabled: false }
          "*": {}
    routes:
      - { chat: discord:guild:41, channel: discord:channel:53, for: [discord:role:62], agent: assistant }
    hooks:
      chat:
        - { when: 'chat.added_by_owner && chat.name.startsWith("[Client]")', set: { agent: support } }
      sender:
        - { when: 'sender.status == "creator"', tier: member, commands: [help], add_commands: [clear], capabilities: [crm:lookup] }
      engage:
        - { when: 'text.matches("^urgent")', engage: true, steer: Hurry. }
grants:
  - { to: discord:role:61, in: discord:guild:41, bot: nova, level: destructive, mode: ask, expires: 2027-06-01T00:00:00Z }
overrides:
  - { to: everyone, capability: channels:delete, effect: deny }
  - { to: discord:role:62, in: discord:channel:51, bot: nova, level: write, effect: ask }
protected: [discord:channel:52]
tests:
  - name: a refund is put to the requester
    event:
      bot: nova
      at: 2027-01-05T10:00:00Z
      chat: { id: discord:guild:41, name: Acme, added_by_owner: true }
      channel: { id: discord:channel:51, name: help }
      thread: { id: discord:channel:55, opened_by_bot: true }
      sender: { id: discord:user:2, name: lee, bot: false, roles: [discord:role:61], status: member, on_behalf_of: other }
      facts: { list:subscribers: true }
      text: hi
      call:
        capability: crm:refund
        targets: [{ id: discord:user:3, chat: discord:guild:41, channel: discord:channel:51 }]
        task_mode: inherit
        loans: [files:read]
    expect: { outcome: answer, reason: null, tier: member, agent: support, call: ask }
