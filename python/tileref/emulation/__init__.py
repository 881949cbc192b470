"""A GPU for PyTorch where there is none, so that tests which say `device="cuda"` run as they are.

An emulated CUDA tensor is an ordinary CPU tensor whose storage has a mark (placement.py). A torch
function mode sees each call that Python makes, changes the device that it names, and marks what it
returns (calls.py). PyTorch's compiled code never hears of CUDA, so every build behaves alike.

backend.py decides whether to emulate. The modules that import PyTorch are loaded only then.
"""
