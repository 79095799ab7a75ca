// The CPU version. It has plain memory in place of OpenGL's buffer, and sums in double precision,
// so that it favours no order of adding.
#include <math.h>

#include "gl/canvas.h"
#include "lab.h"

static Body *bodies;

void particles_begin(unsigned buffer)
{
    bodies = canvas_memory(buffer);
}

void particles_frame(Velocity *d_velocities, int n, float dt)
{
    for (int i = 0; i < n; i++) {
        double pull_x = 0, pull_y = 0;
        for (int j = 0; j < n; j++) {
            double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
            double s = dx * dx + dy * dy + SOFTENING;
            double strength = bodies[j].mass / (s * sqrt(s));
            pull_x += strength * dx;
            pull_y += strength * dy;
        }
        d_velocities[i].x += (float)(dt * pull_x);
        d_velocities[i].y += (float)(dt * pull_y);
    }
    for (int i = 0; i < n; i++) {
        bodies[i].x += dt * d_velocities[i].x;
        bodies[i].y += dt * d_velocities[i].y;
    }
}

void particles_end(void)
{
}
