"""Trains a PyTorch model until it stalls, finds out why, and repairs it from the same samples."""

import torch
from torch import nn

import qinet

torch.manual_seed(0)
x = torch.linspace(-1, 1, 256, dtype=torch.float64)[:, None]
y = torch.sin(2 * torch.pi * x)
model = nn.Sequential(nn.Linear(1, 64), nn.Tanh(), nn.Linear(64, 1)).double()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(2000):
    optimizer.zero_grad()
    nn.functional.mse_loss(model(x), y).backward()  # type: ignore[no-untyped-call]
    optimizer.step()

samples = x.numpy(), y.numpy()
stalled = qinet.from_torch(model, on=(-1, 1))
print("before:", stalled.certify("sin(2*pi*x)").error.upper)
print(stalled.diagnose(samples).summary)

repaired = qinet.train(samples, init=stalled)
model.load_state_dict(repaired.to_torch().state_dict())
print("after:", qinet.from_torch(model, on=(-1, 1)).certify("sin(2*pi*x)").error.upper)
