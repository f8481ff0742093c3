"""REFI-QDA, the format in which NVivo, MAXQDA, ATLAS.ti and QualCoder exchange coded text.

A project (.qdpx) is a zip of one XML file and the sources. A codebook (.qdc) is XML alone.
"""
