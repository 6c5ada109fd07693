"""The champion's play when two are left: one reading of the table serves every cup.

The network sees only what is public, and fills a *sheet* of numbers. The logit of a move, for any
cup, is a sum of a few of them. So training can follow all the cups at once, by Bayes' rule.
"""
