apt_install awscli python3-boto3 rclone
