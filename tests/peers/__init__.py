"""Other libraries, held to refclf and refclf to them. Run with: tox -e peers"""
