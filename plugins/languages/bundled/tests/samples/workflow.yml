# Runs the tests.
name: CI
on:
  push: { branches: [main, "release/*"] }
defaults: &defaults
  retries: 3
jobs:
  test:
    <<: *defaults
    if: ${{ github.ref == 'main' }} # Not on forks.
    steps:
    - uses: actions/checkout@v4
    - name: Run the tests
      run: |
        make test
        echo "not: a key" # nor a comment

    # The last step.
    - id: report
      "continue-on-error": true
      note: text that runs
        - on over two lines
spring.mail.host: 'smtp: it''s here'
? explicit
: inner: ~
