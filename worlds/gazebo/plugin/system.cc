//go:build ignore

// The Gazebo system that flies the helicopter. It only carries state, loads
// and messages between Gazebo and the Go in this folder.

#include <chrono>
#include <thread>

#include <gz/msgs/boolean.pb.h>
#include <gz/msgs/cameratrack.pb.h>
#include <gz/msgs/image.pb.h>
#include <gz/msgs/twist.pb.h>

#include <gz/plugin/Register.hh>
#include <gz/sim/Link.hh>
#include <gz/sim/Model.hh>
#include <gz/sim/System.hh>
#include <gz/sim/components/Pose.hh>
#include <gz/transport/Node.hh>

#include "logic.h"

namespace harrier {

using namespace gz;
using Entities = sim::EntityComponentManager;

class Helicopter : public sim::System,
                   public sim::ISystemConfigure,
                   public sim::ISystemPreUpdate,
                   public sim::ISystemUpdate {
 public:
  void Configure(const sim::Entity &entity, const std::shared_ptr<const sdf::Element> &sdf,
                 Entities &ecm, sim::EventManager &) override {
    sim::Model model(entity);
    link = sim::Link(model.CanonicalLink(ecm));
    link.EnableVelocityChecks(ecm);
    rotor = link.VisualByName(ecm, "rotor");
    tail = link.VisualByName(ecm, "tail_rotor");
    camera = model.LinkByName(ecm, "gimbal");

    auto made = HarrierNew(ToVec(sdf->Get<math::Vector3d>("wind", {}).first));
    aircraft = made.r0;
    loading = made.r1;
    window = node.Advertise<msgs::CameraTrack>("/gui/track");
    auto topic = "/" + model.Name(ecm);
    if (loading) {
      shutter = node.Advertise<msgs::Boolean>(topic + "/camera/trigger");
      node.Subscribe(topic + "/camera/image", &Helicopter::OnFrame, this);
    } else {
      node.Subscribe(topic + "/cmd_vel", &Helicopter::OnCommand, this);
    }
  }

  void PreUpdate(const sim::UpdateInfo &info, Entities &ecm) override {
    // The render thread makes the camera in its own time, and only while the world runs.
    loading = loading && !shutter.HasConnections();
    if (loading) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (loading || info.paused) return;

    auto loads = HarrierStep(aircraft, std::chrono::nanoseconds(info.dt).count(), Read(ecm));
    link.AddWorldWrench(ecm, FromVec(loads.force), FromVec(loads.torque));
  }

  // The model gives this system a priority that runs it after the physics.
  void Update(const sim::UpdateInfo &info, Entities &ecm) override {
    if (loading || info.paused) return;
    Beckon();
    auto body = Read(ecm);
    auto parts = HarrierParts(aircraft, body);
    Turn(ecm, rotor, parts.rotor);
    Turn(ecm, tail, parts.tail);
    Turn(ecm, camera, parts.camera);
    // Unlike Publish, PublishRaw has reached the camera by the time it returns.
    if (HarrierReport(aircraft, body)) shutter.PublishRaw("", "gz.msgs.Boolean");
  }

 private:
  static Vec ToVec(const math::Vector3d &v) { return {v.X(), v.Y(), v.Z()}; }
  static math::Vector3d FromVec(Vec v) { return {v.x, v.y, v.z}; }

  static void Turn(Entities &ecm, sim::Entity part, Quat q) {
    ecm.Component<sim::components::Pose>(part)->Data().Rot().Set(q.w, q.x, q.y, q.z);
    ecm.SetChanged(part, sim::components::Pose::typeId, sim::ComponentState::PeriodicChange);
  }

  // A window's configuration can name what to follow, but only a message starts it.
  // The first few are lost while the connection is made.
  void Beckon() {
    if (beckonings == 0 || !window.HasConnections()) return;
    beckonings--;
    msgs::CameraTrack track;
    track.set_track_mode(msgs::CameraTrack::FOLLOW);
    track.mutable_follow_offset()->set_x(-1.8);
    track.mutable_follow_offset()->set_y(-1.0);
    track.mutable_follow_offset()->set_z(1.2);
    track.set_follow_pgain(1);
    track.set_track_pgain(1);
    window.Publish(track);
  }

  Body Read(const Entities &ecm) const {
    auto pose = *link.WorldPose(ecm);
    auto q = pose.Rot();
    return {ToVec(pose.Pos()), ToVec(*link.WorldLinearVelocity(ecm)),
            ToVec(q.RotateVectorReverse(*link.WorldAngularVelocity(ecm))), {q.W(), q.X(), q.Y(), q.Z()}};
  }

  void OnFrame(const msgs::Image &image) {
    HarrierFrame(aircraft, const_cast<char *>(image.data().data()), image.data().size());
  }

  void OnCommand(const msgs::Twist &twist) {
    auto v = twist.linear();
    HarrierCommand(aircraft, {v.x(), v.y(), v.z()}, twist.angular().z());
  }

  uintptr_t aircraft = 0;
  bool loading = false;
  int beckonings = 200;
  sim::Link link;
  sim::Entity rotor = sim::kNullEntity, tail = sim::kNullEntity, camera = sim::kNullEntity;
  transport::Node node;
  transport::Node::Publisher shutter, window;
};

}  // namespace harrier

GZ_ADD_PLUGIN(harrier::Helicopter, gz::sim::System, gz::sim::ISystemConfigure,
              gz::sim::ISystemPreUpdate, gz::sim::ISystemUpdate)
