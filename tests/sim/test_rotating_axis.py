import numpy as np
import pytest

from support.oracles import assert_close, fit_reference_pca


def assert_matches_reference(figure):
    X, readouts = figure.download_data().X, figure.get_readouts()
    radians, reference = np.radians(figure.get_control_value("angle")), fit_reference_pca(X)
    u = np.array([np.cos(radians), np.sin(radians)])
    C = reference.get_covariance()
    if not figure.get_control_value("center"):
        C = C + np.outer(reference.mean_, reference.mean_) * len(X) / (len(X) - 1)
    assert_close(readouts["projected_variance"], u @ C @ u)
    assert_close(readouts["projected_variance"] + readouts["residual"], np.trace(C))
    assert_close(readouts["total"], np.trace(C))
    assert_close(readouts["eigenvalues"], reference.explained_variance_)
    assert_close(
        np.cos(np.radians(readouts["angle_to_pc1"])), abs(u @ reference.components_[0]), 1e-6
    )


def test_rotating_axis_matches_scikit_learn(simulator):
    figure = simulator("components", "rotating-axis")
    for _ in figure.visit_states():
        assert_matches_reference(figure)


def test_handles_rotate_u_and_peak_equals_first_eigenvalue(simulator):
    figure = simulator("components", "rotating-axis")
    start = figure.get_control_value("angle")
    dragged_angle = figure.drag_handle("angle", 90, 40).get_control_value("angle")
    assert dragged_angle < start - 20
    assert_matches_reference(figure)
    assert (
        figure.drag_handle("angle", 60, 0, index=1).get_control_value("angle") > dragged_angle + 20
    )
    assert_matches_reference(figure)

    largest = fit_reference_pca(figure.download_data().X).explained_variance_[0]
    assert figure.click_preset("snap").get_readouts()["projected_variance"] == pytest.approx(
        largest, 1e-12
    )
    assert figure.is_goal_reached("found-pc1")
    peak = figure.get_control_value("angle")
    for offset in (-3, 3):
        assert (
            figure.set_controls(angle=peak + offset).get_readouts()["projected_variance"] < largest
        )
